package server

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
)

const (
	loopback   = "127.0.0.1"
	portsToTry = 100
)

// Listen takes the first free port from port up, on loopback unless bind names another address.
func Listen(ctx context.Context, bind string, port int) (net.Listener, error) {
	if bind == "" {
		bind = loopback
	}
	last := min(port+portsToTry-1, 65535)
	for candidate := port; candidate <= last; candidate++ {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(bind, strconv.Itoa(candidate)))
		if !errors.Is(err, errPortTaken) && !errors.Is(err, errPortReserved) {
			return listener, err
		}
	}
	return nil, fmt.Errorf("ports %d to %d are all taken or reserved on %s: choose another port", port, last, bind)
}
