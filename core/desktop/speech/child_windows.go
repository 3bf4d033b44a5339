package speech

import (
	"syscall"

	"golang.org/x/sys/windows"
)

func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{HideWindow: true, CreationFlags: windows.CREATE_NO_WINDOW}
}
