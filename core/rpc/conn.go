// Package rpc is JSON-RPC with Content-Length framing, adding what jsonrpc2 leaves out: concurrent requests,
// ordered notifications, and cancellation in both directions.
package rpc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/sourcegraph/jsonrpc2"
)

const (
	cancelMethod  = "$/cancelRequest"
	codeCancelled = -32800
)

// ErrClosed means that the other side has gone.
var ErrClosed = errors.New("the connection closed")

// Handler answers one method. A notification's handler runs in the read loop, so it must not wait for the other side.
type Handler func(ctx context.Context, params json.RawMessage) (any, error)

// Handlers maps method names to their handlers.
type Handlers map[string]Handler

type cancelParams struct {
	ID jsonrpc2.ID `json:"id"`
}

// Conn is one side of a connection.
type Conn struct {
	conn     *jsonrpc2.Conn
	handlers Handlers
	lastID   atomic.Uint64
	results  sync.Map
	running  sync.Map // jsonrpc2.ID to context.CancelFunc
}

// New starts reading stream. It calls bind first, so that handlers can hold the connection that they serve.
func New(ctx context.Context, stream io.ReadWriteCloser, bind func(*Conn) Handlers) *Conn {
	c := &Conn{}
	c.handlers = bind(c)
	assigned := make(chan struct{})
	defer close(assigned)
	c.conn = jsonrpc2.NewConn(ctx, jsonrpc2.NewBufferedStream(stream, codec{results: &c.results}),
		dispatcher{c, assigned}, jsonrpc2.SetLogger(slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug)))
	return c
}

// Done is closed when the connection ends.
func (c *Conn) Done() <-chan struct{} { return c.conn.DisconnectNotify() }

// Close ends the connection.
func (c *Conn) Close() { _ = c.conn.Close() }

// Notify sends a message that has no reply.
func (c *Conn) Notify(ctx context.Context, method string, params any) error {
	return plain(c.conn.Notify(ctx, method, params))
}

// Call sends a request and decodes its reply. When ctx ends first, the other side is told to stop.
func (c *Conn) Call(ctx context.Context, method string, params, result any) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	id := jsonrpc2.ID{Num: c.lastID.Add(1)}
	var reply json.RawMessage
	c.results.Store(id, &reply)
	defer c.results.Delete(id)
	done := make(chan error, 1)
	// Writing ignores ctx, and blocks for as long as the other side is frozen.
	go func() {
		err := c.conn.Call(ctx, method, params, nil, jsonrpc2.PickID(id))
		done <- err
		if err != nil && ctx.Err() != nil {
			_ = c.Notify(context.WithoutCancel(ctx), cancelMethod, cancelParams{id})
		}
	}()
	select {
	case err := <-done:
		if err == nil {
			return json.Unmarshal(reply, result)
		}
		if ctx.Err() == nil {
			return plain(err)
		}
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

// plain drops the library's wording, since errors are shown to people and models.
func plain(err error) error {
	if remote, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return errors.New(remote.Message)
	}
	if errors.Is(err, jsonrpc2.ErrClosed) {
		return ErrClosed
	}
	return err
}

type dispatcher struct {
	*Conn
	assigned <-chan struct{}
}

func (d dispatcher) Handle(ctx context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) {
	<-d.assigned
	params := json.RawMessage("null")
	if request.Params != nil {
		params = *request.Params
	}
	switch {
	case request.Method == cancelMethod:
		d.cancel(params)
	case request.Notif:
		if _, err := d.run(ctx, request.Method, params); err != nil {
			slog.Warn("notification failed", "method", request.Method, "error", err)
		}
	default:
		ctx, cancel := context.WithCancel(ctx)
		d.running.Store(request.ID, cancel)
		go func() {
			defer cancel()
			defer d.running.Delete(request.ID)
			d.answer(ctx, request, params)
		}()
	}
}

func (c *Conn) cancel(params json.RawMessage) {
	var target cancelParams
	if json.Unmarshal(params, &target) != nil {
		return
	}
	if cancel, ok := c.running.Load(target.ID); ok {
		cancel.(context.CancelFunc)()
	}
}

func (c *Conn) run(ctx context.Context, method string, params json.RawMessage) (result any, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			slog.Error("handler panicked", "method", method, "panic", failure, "stack", string(debug.Stack()))
			err = fmt.Errorf("%s hit a bug in Deskbridge, which is in its log: %v", method, failure)
		}
	}()
	handler, ok := c.handlers[method]
	if !ok {
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: fmt.Sprintf("unknown method %q", method)}
	}
	return handler(ctx, params)
}

func (c *Conn) answer(ctx context.Context, request *jsonrpc2.Request, params json.RawMessage) {
	result, err := c.run(ctx, request.Method, params)
	if err == nil {
		err = c.conn.Reply(ctx, request.ID, result)
	}
	if err == nil {
		return
	}
	failure, ok := errors.AsType[*jsonrpc2.Error](err)
	if !ok {
		failure = &jsonrpc2.Error{Code: jsonrpc2.CodeInternalError, Message: err.Error()}
	}
	if ctx.Err() != nil {
		failure.Code = codeCancelled
	}
	_ = c.conn.ReplyWithError(ctx, request.ID, failure) // fails only when nobody is left to tell
}
