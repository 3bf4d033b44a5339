package workspace

// Writer changes files where they are.
type Writer interface{}
