package rpc_test

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"deskbridge/core/app/apptest"
	"deskbridge/core/rpc"
)

func side(t *testing.T, stream net.Conn, handlers rpc.Handlers) *rpc.Conn {
	conn := rpc.New(context.Background(), stream, func(*rpc.Conn) rpc.Handlers { return handlers })
	t.Cleanup(func() { _ = stream.Close() })
	return conn
}

// pair connects two sides that have the same handlers.
func pair(t *testing.T, handlers rpc.Handlers) (a, b *rpc.Conn) {
	near, far := net.Pipe()
	return side(t, near, handlers), side(t, far, handlers)
}

// hang is a method that ends only with its context, which it delivers first.
func hang(contexts chan<- context.Context) rpc.Handlers {
	return rpc.Handlers{"hang": func(ctx context.Context, _ json.RawMessage) (any, error) {
		contexts <- ctx
		<-ctx.Done()
		return nil, ctx.Err()
	}}
}

func TestRequestsRunTogetherInBothDirections(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var arrived, calls sync.WaitGroup
		arrived.Add(100)
		a, b := pair(t, rpc.Handlers{"echo": func(_ context.Context, params json.RawMessage) (any, error) {
			arrived.Done()
			arrived.Wait()
			return params, nil
		}})
		for n := range 100 {
			calls.Go(func() {
				var got int
				if err := []*rpc.Conn{a, b}[n%2].Call(t.Context(), "echo", n, &got); err != nil || got != n {
					t.Errorf("call %d got %d, %v", n, got, err)
				}
			})
		}
		calls.Wait()
	})
}

func TestNotificationsComeInOrderBeforeALaterRequest(t *testing.T) {
	var seen, got []json.Number
	a, _ := pair(t, rpc.Handlers{
		"note": func(_ context.Context, params json.RawMessage) (any, error) {
			seen = append(seen, json.Number(params))
			return nil, nil
		},
		"seen": func(context.Context, json.RawMessage) (any, error) { return seen, nil },
	})
	for n := 100; n < 300; n++ {
		apptest.Must(t, a.Notify(t.Context(), "note", n))
	}
	apptest.Must(t, a.Call(t.Context(), "seen", nil, &got))
	if len(got) != 200 || !slices.IsSorted(got) {
		t.Errorf("got %v", got)
	}
}

func TestCancellationReachesOnlyItsOwnHandler(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		contexts := make(chan context.Context)
		a, b := pair(t, hang(contexts))
		var cancels []context.CancelFunc
		var handlers []context.Context
		for _, conn := range []*rpc.Conn{a, b, a, b} {
			ctx, cancel := context.WithCancel(t.Context())
			go func() { apptest.Contains(t, conn.Call(ctx, "hang", nil, new(any)), "canceled") }()
			cancels, handlers = append(cancels, cancel), append(handlers, <-contexts)
		}
		for n, cancel := range cancels {
			early := handlers[n].Err()
			cancel()
			if synctest.Wait(); early != nil || handlers[n].Err() == nil {
				t.Errorf("handler %d: %v before, %v after", n, early, handlers[n].Err())
			}
		}
	})
}

func TestFrozenPeerDoesNotHoldTheCaller(t *testing.T) {
	near, far := net.Pipe()
	a, frozen := side(t, near, nil), errors.New("frozen")
	for range 3 {
		ctx, cancel := context.WithTimeoutCause(t.Context(), 10*time.Millisecond, frozen)
		defer cancel()
		apptest.Contains(t, apptest.Receive(t, apptest.Later(func() error { return a.Call(ctx, "one", nil, new(any)) })), "frozen")
	}
	side(t, far, rpc.Handlers{"one": func(context.Context, json.RawMessage) (any, error) { return 1, nil }})
	apptest.Must(t, a.Call(t.Context(), "one", nil, new(int)))
}

func TestClosingEndsCallsAndHandlers(t *testing.T) {
	contexts := make(chan context.Context)
	a, b := pair(t, hang(contexts))
	called := apptest.Later(func() error { return a.Call(t.Context(), "hang", nil, new(any)) })
	handler := apptest.Receive(t, contexts)
	b.Close()
	apptest.Receive(t, a.Done())
	apptest.Receive(t, handler.Done())
	for _, err := range []error{apptest.Receive(t, called), a.Call(t.Context(), "hang", nil, new(any))} {
		if !errors.Is(err, rpc.ErrClosed) {
			t.Errorf("got %v", err)
		}
	}
}

func TestFailuresComeBackInPlainWords(t *testing.T) {
	a, _ := pair(t, rpc.Handlers{
		"fail":  func(context.Context, json.RawMessage) (any, error) { return nil, errors.New("no such file") },
		"panic": func(context.Context, json.RawMessage) (any, error) { panic("oops") },
	})
	for method, want := range map[string]string{
		"fail": "no such file", "other": `unknown method "other"`, "panic": "panic hit a bug in Deskbridge, which is in its log: oops",
	} {
		if err := a.Call(t.Context(), method, nil, new(any)); err == nil || err.Error() != want {
			t.Errorf("%s: %v", method, err)
		}
	}
}
