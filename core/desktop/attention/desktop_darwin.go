package attention

// openDesktop fails because on macOS only an app itself can bounce its Dock icon.
func openDesktop() (desktop, error) { return nil, ErrUnsupported }
