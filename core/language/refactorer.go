package language

// Refactorer proposes edits. It changes no file.
type Refactorer interface{}
