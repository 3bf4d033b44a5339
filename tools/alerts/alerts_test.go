package alerts_test

import (
	"context"
	"encoding/json"
	"net"
	"slices"
	"strings"
	"testing"

	"deskbridge/core/access"
	"deskbridge/core/alert"
	"deskbridge/core/app"
	"deskbridge/core/app/apptest"
	"deskbridge/core/approval"
	"deskbridge/core/protocol"
	"deskbridge/core/rpc"
	"deskbridge/core/sidecar"
	"deskbridge/core/tool"
	"deskbridge/tools/alerts"
)

const box = "ssh-remote+box"

var toolsets = tool.Toolsets{alerts.Toolset}

func start(t *testing.T) (*apptest.Core, *apptest.Window, *apptest.Agent) {
	window := apptest.NewWindow(box, "/w/shop")
	core := apptest.Start(t, apptest.Options{Toolsets: toolsets, Window: window, Config: `{"sound": {"muted": true}}`})
	return core, window, apptest.Connect(t, core.Port, apptest.SSE, core.Token(t, box), "file:///w/shop/src")
}

func TestMessagesArriveAsWrittenWithTheirOrigin(t *testing.T) {
	_, window, agent := start(t)
	const text = `"it's" $(id) <b>[a](command:x)</b>`
	apptest.Contains(t, agent.Call(t.Context(), "show_message", apptest.Args{"message": text}), "editor: shown")
	apptest.Contains(t, agent.Call(t.Context(), "play_notification", apptest.Args{"message": "failed", "type": "error"}), "sound: no, ", "editor: shown")
	want := []alert.Message{{Severity: alert.Info, From: "box · shop", Text: text}, {Severity: alert.Error, From: "box · shop", Text: "failed"}}
	if got := window.Messages(); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestCallsThatReachNobodyFail(t *testing.T) {
	_, window, agent := start(t)
	for _, c := range [][3]string{
		{"play_notification", `{"message": " "}`, "nothing reached the person"},
		{"play_notification", `{"type": "attention"}`, "bad arguments: type"},
		{"play_attention", `{}`, "nothing reached the person"},
		{"play_attention", `{"sound": false, "flash": false}`, "turn one on"},
		{"speak", `{"text": "hello"}`, "muted"},
		{"show_message", `{"message": "\n"}`, "blank"},
		{"ask_user", `{"question": "?", "options": ["a", " "]}`, "blank"},
		{"ask_user", `{"question": "?", "options": ["` + strings.Repeat("a", 1001) + `"]}`, "over 1000 characters"},
	} {
		apptest.Contains(t, agent.Call(t.Context(), c[0], json.RawMessage(c[1])), "error: ", c[2])
	}
	if len(window.Messages())+len(window.Questions) > 0 {
		t.Error("something was shown")
	}
}

func TestOnlyAlertsThatNameTheProjectCostARoundTripForRoots(t *testing.T) {
	core, window, _ := start(t)
	agent := apptest.Connect(t, core.Port, apptest.Sessionless, core.Token(t, box), "file:///w/blog")
	for _, c := range []struct {
		name, arguments string
		requests        int32
	}{
		{"play_notification", `{}`, 1},
		{"play_notification", `{"type": "mistyped", "message": "done"}`, 1},
		{"play_attention", `{"flash": false}`, 1},
		{"speak", `{"text": "hello"}`, 1},
		{"play_attention", `{}`, 2},
		{"play_notification", `{"message": "done"}`, 2},
	} {
		before := agent.Calls.Load()
		agent.Call(t.Context(), c.name, json.RawMessage(c.arguments))
		if sent := agent.Calls.Load() - before; sent != c.requests {
			t.Errorf("%s %s took %d requests, want %d", c.name, c.arguments, sent, c.requests)
		}
	}
	apptest.Contains(t, window.Messages(), "box · blog")
}

func TestAskUserTellsTheOutcomesApart(t *testing.T) {
	_, window, agent := start(t)
	for reply, want := range map[string]string{"Ship": "The person chose: Ship", "later": "The person wrote: later", "": "closed the question without answering"} {
		answer := agent.Begin(t.Context(), "ask_user", apptest.Args{"question": "Ship it?", "options": []string{"Ship", "Wait"}})
		apptest.Receive(t, window.Questions).Answer(reply)
		apptest.Contains(t, apptest.Receive(t, answer), want, "editor: asked")
	}
	apptest.Contains(t, agent.Call(t.Context(), "ask_user", apptest.Args{"question": "?", "timeout": 1}), "error: timed out: no answer in 1s")
}

func TestAlwaysAllowAlertsLeavesOutAskUser(t *testing.T) {
	core, window, _ := start(t)
	apptest.Must(t, core.Tokens.AllowAlertsWithoutToken())
	stranger := apptest.Connect(t, core.Port, apptest.SSE, "")
	apptest.Contains(t, stranger.Call(t.Context(), "show_message", apptest.Args{"message": "hello"}), "editor: shown")
	apptest.Contains(t, window.Messages(), "unverified host")
	answer := stranger.Begin(t.Context(), "ask_user", apptest.Args{"question": "Well?"})
	prompt := apptest.Receive(t, window.Questions)
	apptest.Contains(t, prompt.Text, "an agent with no token calls ask_user")
	prompt.Answer(approval.Deny)
	apptest.Contains(t, apptest.Receive(t, answer), "denied")
}

func TestCancellationReachesTheExtension(t *testing.T) {
	apptest.Isolate(t)
	t.Setenv(access.TokenVariable, "fixed")
	near, far := net.Pipe()
	homeDir, asked := t.TempDir(), make(chan context.Context, 1)
	ended := apptest.Later(func() error { return sidecar.Run(t.Context(), far, app.Product{Toolsets: toolsets}, homeDir) })
	extension := rpc.New(t.Context(), near, func(*rpc.Conn) rpc.Handlers {
		return rpc.Handlers{string(protocol.Ask): func(ctx context.Context, _ json.RawMessage) (any, error) {
			asked <- ctx
			<-ctx.Done()
			return nil, ctx.Err()
		}}
	})
	var listening protocol.Listening
	apptest.Must(t, extension.Notify(t.Context(), string(protocol.WindowChanged), protocol.WindowState{Focused: true}))
	apptest.Must(t, extension.Call(t.Context(), string(protocol.Start), protocol.Settings{Overrides: []byte(`{"port": 0, "sound": {"muted": true}}`)}, &listening))

	apptest.OnEachTransport(t, func(t *testing.T, transport apptest.Transport) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		apptest.Connect(t, listening.Port, transport, "fixed").Begin(ctx, "ask_user", apptest.Args{"question": "?"})
		question := apptest.Receive(t, asked)
		cancel()
		apptest.Receive(t, question.Done())
	})
	extension.Close()
	apptest.Must(t, apptest.Receive(t, ended))
}
