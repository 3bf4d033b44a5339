package speech

import "syscall"

func childAttributes() *syscall.SysProcAttr { return nil }
