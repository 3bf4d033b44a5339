package speech

import "syscall"

// childAttributes ends an engine with the core, even a stuck one that would never notice its closed pipe.
func childAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
