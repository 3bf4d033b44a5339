package server

import "golang.org/x/sys/windows"

// Winsock has its own codes. Hyper-V and WSL reserve whole ranges of ports, which then give "access denied".
const (
	errPortTaken    = windows.WSAEADDRINUSE
	errPortReserved = windows.WSAEACCES
)
