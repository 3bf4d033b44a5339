package main

import (
	"os"

	"golang.org/x/sys/windows"
)

// exit skips the unloading of DLLs, in which COM calls back into a Go runtime that has stopped once a toast was shown.
func exit(code int) {
	_ = windows.TerminateProcess(windows.CurrentProcess(), uint32(code))
	os.Exit(code)
}
