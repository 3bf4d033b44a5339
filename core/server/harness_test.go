package server_test

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"deskbridge/core/app/apptest"
	"deskbridge/core/paths"
	"deskbridge/core/tool"
)

const (
	box   paths.Host = "ssh-remote+box"
	other paths.Host = "ssh-remote+other"

	initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"raw","version":"1"}}}`
	// modernMeta is what every request carries on the sessionless protocol.
	modernMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}},`
)

// rig is a core with tools that show what the server did.
type rig struct {
	*apptest.Core
	token string
	runs  atomic.Int32
	// waiting delivers the context of each call to "wait", which answers once release is closed.
	waiting chan context.Context
	release chan struct{}
}

type echoArgs struct {
	Text  string `json:"text"`
	Times int    `json:"times,omitempty" default:"1" min:"1" max:"100000"`
}

type whereArgs struct {
	Path string `json:"path,omitempty"`
}

func (a whereArgs) NamedPaths() []string { return []string{a.Path} }

func start(t *testing.T, options apptest.Options) *rig {
	r := &rig{waiting: make(chan context.Context, 1000), release: make(chan struct{})}
	options.Toolsets = tool.Toolsets{{Name: "test", Tools: []*tool.Tool{
		tool.Define(tool.Spec{Name: "echo", OneWayAlert: true}, func(_ context.Context, _ *tool.Call, args echoArgs) (string, error) {
			r.runs.Add(1)
			return strings.Repeat(args.Text, args.Times), nil
		}),
		tool.Define(tool.Spec{Name: "where", Place: tool.Window}, func(_ context.Context, call *tool.Call, _ whereArgs) (string, error) {
			r.runs.Add(1)
			return "in " + call.Workspace.String(), nil
		}),
		tool.Define(tool.Spec{Name: "directory"}, func(ctx context.Context, call *tool.Call, _ struct{}) (string, error) {
			directory, err := call.Caller.Directory(ctx)
			return "at " + directory.String(), err
		}),
		tool.Define(tool.Spec{Name: "origin"}, func(ctx context.Context, call *tool.Call, _ struct{}) (string, error) {
			return call.Router.Origin(ctx, call.Caller), nil
		}),
		tool.Define(tool.Spec{Name: "wait"}, func(ctx context.Context, call *tool.Call, _ struct{}) (string, error) {
			call.Caller.Report("Still waiting")
			r.waiting <- ctx
			select {
			case <-r.release:
				return "released", nil
			case <-ctx.Done():
				return "", ctx.Err()
			}
		}),
		tool.Define(tool.Spec{Name: "panic"}, func(context.Context, *tool.Call, struct{}) (string, error) { panic("oops") }),
	}}}
	r.Core = apptest.Start(t, options)
	r.token = r.Token(t, paths.Local)
	return r
}

func (r *rig) noToolRan(t *testing.T) {
	t.Helper()
	if runs := r.runs.Load(); runs > 0 {
		t.Errorf("a tool ran %d times", runs)
	}
}

// wire is a client that speaks HTTP by hand.
type wire struct {
	t       *testing.T
	url     string
	headers map[string]string
	// meta starts the params of a call.
	meta string
	// events is the stream of an SSE session.
	events *bufio.Reader
}

type reply struct {
	status int
	header http.Header
	body   string
}

// to addresses a route with no session.
func (r *rig) to(t *testing.T, route, token string) wire {
	w := wire{t: t, url: r.URL(route), headers: map[string]string{"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}}
	if token != "" {
		w.headers["Authorization"] = "Bearer " + token
	}
	return w
}

// with changes a header. An empty value removes it.
func (w wire) with(name, value string) wire {
	headers := map[string]string{name: value}
	for known, kept := range w.headers {
		if known != name {
			headers[known] = kept
		}
	}
	w.headers = headers
	return w
}

func (w wire) open(method string, body io.Reader) *http.Response {
	w.t.Helper()
	request, err := http.NewRequestWithContext(w.t.Context(), method, w.url, body)
	apptest.Must(w.t, err)
	for name, value := range w.headers {
		if value != "" {
			request.Header.Set(name, value)
		}
	}
	request.Host, request.Close = w.headers["Host"], true
	response, err := new(http.Transport).RoundTrip(request)
	apptest.Must(w.t, err)
	return response
}

func (w wire) send(method string, body io.Reader) reply {
	w.t.Helper()
	response := w.open(method, body)
	defer response.Body.Close()
	content, _ := io.ReadAll(response.Body)
	return reply{response.StatusCode, response.Header, string(content)}
}

func (w wire) post(body string) reply { return w.send(http.MethodPost, strings.NewReader(body)) }

func (w wire) callBody(name, arguments string) string {
	return `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{` + w.meta + `"name":"` + name + `","arguments":` + arguments + `}}`
}

// echo calls that tool. On SSE the answer is taken from the stream.
func (w wire) echo() reply {
	w.t.Helper()
	answer := w.post(w.callBody("echo", `{"text":"hello"}`))
	if answer.status == http.StatusAccepted {
		answer.status, answer.body = http.StatusOK, w.event()
	}
	return answer
}

func (w wire) event() string {
	w.t.Helper()
	for {
		line, err := w.events.ReadString('\n')
		apptest.Must(w.t, err)
		if data, ok := strings.CutPrefix(line, "data: "); ok {
			return strings.TrimSpace(data)
		}
	}
}

// stream opens /sse and makes no handshake.
func (r *rig) stream(t *testing.T, token string) wire {
	w := r.to(t, "/sse", token)
	response := w.open(http.MethodGet, nil) //nolint:bodyclose // it ends with the test's context
	w.events = bufio.NewReader(response.Body)
	w.url = r.URL(w.event())
	return w
}

// session is ready for a call to "echo".
func (r *rig) session(t *testing.T, transport apptest.Transport, token string) wire {
	w := r.to(t, "/mcp", token)
	switch transport {
	case apptest.SSE:
		w = r.stream(t, token)
		w.post(initialize)
		w.event()
	case apptest.Streamable:
		w = w.with("Mcp-Session-Id", w.post(initialize).header.Get("Mcp-Session-Id"))
	case apptest.Sessionless:
		w.meta = modernMeta
		w = w.with("Mcp-Protocol-Version", "2026-07-28").with("Mcp-Method", "tools/call").with("Mcp-Name", "echo")
	}
	return w
}

func (r reply) is(t *testing.T, status int, parts ...string) {
	t.Helper()
	if r.status != status {
		t.Errorf("status %d, want %d: %.300s", r.status, status, r.body)
	}
	apptest.Contains(t, r.body, parts...)
}
