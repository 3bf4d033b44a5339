// Package blocking puts deadlines on library calls that cannot be cancelled.
package blocking

import (
	"context"
	"fmt"
	"sync"
)

// A Gate runs calls one at a time, so a peer that hangs holds one goroutine however often
// it is called. The zero value is ready to use.
type Gate struct {
	once sync.Once
	busy chan struct{}
}

// Do returns call's error, or ctx's as soon as ctx ends. A panic in call becomes an error.
func (g *Gate) Do(ctx context.Context, call func() error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	g.once.Do(func() { g.busy = make(chan struct{}, 1) })
	select {
	case g.busy <- struct{}{}:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	result := make(chan error, 1)
	go func() {
		defer func() {
			if r := recover(); r != nil {
				result <- fmt.Errorf("the desktop library failed: %v", r)
			}
			<-g.busy
		}()
		result <- call()
	}()
	select {
	case err := <-result:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
