package audio

// checkOutputExists has nothing to add on macOS, where oto reports a missing output itself.
func checkOutputExists() error { return nil }
