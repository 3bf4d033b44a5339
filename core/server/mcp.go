package server

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"deskbridge/core/client"
	"deskbridge/core/tool"
)

func newMCPServer(runner *tool.Runner, toolsets tool.Toolsets) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: Name, Title: "Deskbridge", Version: runner.Server.Version}, &mcp.ServerOptions{
		Instructions: toolsets.Instructions(),
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	server.AddReceivingMiddleware(forgetChangedRoots)
	for _, toolset := range toolsets {
		for _, offered := range toolset.Tools {
			server.AddTool(Describe(offered), handler(runner, offered))
		}
	}
	return server
}

// Describe is a tool as tools/list shows it.
func Describe(offered *tool.Tool) *mcp.Tool {
	annotations := &mcp.ToolAnnotations{ReadOnlyHint: offered.Effect == tool.Reads}
	if offered.Effect == tool.Signals {
		annotations.DestructiveHint = new(false)
	}
	return &mcp.Tool{Name: offered.Name, Description: offered.Description, InputSchema: offered.BriefSchema(), Annotations: annotations}
}

func handler(runner *tool.Runner, offered *tool.Tool) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		from := ctx.Value(peerKey{}).(*peer)
		if question := from.rootsQuestion(request); question != nil {
			return question, nil
		}
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(from.Lifetime, cancel)()

		caller := client.Caller{
			Client:   from.Client,
			Roots:    func(ctx context.Context) ([]string, error) { return from.listRoots(ctx, request) },
			Progress: progressSender(ctx, request),
		}
		if info := request.ClientInfo(); info != nil {
			caller.Name = info.Name
		}
		answer := runner.Run(ctx, offered, caller, request.Params.Arguments)
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: answer.Text}}, IsError: answer.IsError}, nil
	}
}

func progressSender(ctx context.Context, request *mcp.CallToolRequest) func(string) {
	token := request.Params.GetProgressToken()
	if token == nil {
		return nil
	}
	sent := 0.0
	return func(message string) {
		sent++
		_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: sent, Message: message})
	}
}

// attach connects a transport to the MCP server, and makes either side's end the other's.
func (s *server) attach(ctx context.Context, opened *session, transport mcp.Transport, state *mcp.ServerSessionState) error {
	connected, err := s.mcp.Connect(ctx, transport, &mcp.ServerSessionOptions{State: state})
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { _ = connected.Close() })
	go func() {
		_ = connected.Wait()
		opened.end()
	}()
	return nil
}
