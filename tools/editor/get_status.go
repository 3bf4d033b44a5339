package editor

import (
	"context"
	"fmt"
	"strings"

	"deskbridge/core/tool"
)

var getStatus = tool.Define(tool.Spec{
	Name:        "get_status",
	Description: "List the editor windows and folders in reach, where your relative paths start, and what is ready.",
	Place:       tool.Desk,
}, func(ctx context.Context, call *tool.Call, _ struct{}) (string, error) {
	var out strings.Builder
	fmt.Fprintf(&out, "Deskbridge %s at %s. Toolsets: %s\n", call.Server.Version, call.Server.Address, strings.Join(call.Server.Toolsets, ", "))

	fmt.Fprintf(&out, "You: %s", call.Caller.Credential)
	if base, _ := call.Router.Base(ctx, call.Caller); !base.IsZero() {
		fmt.Fprintf(&out, ", working in %s", base)
	}

	windows := call.Router.InReach(call.Caller.Client)
	for _, window := range windows {
		info := window.Info()
		fmt.Fprintf(&out, "\nWindow: %s (%s)", info, info.Editor)
		if !info.Trusted {
			out.WriteString(", in Restricted Mode, so the code tools are unavailable")
		}
	}
	if len(windows) == 0 {
		out.WriteString("\nNo editor window is in reach, so only alerts work")
	}
	fmt.Fprintf(&out, "\nAlerts: %s", call.Alerts.Status())
	return out.String(), nil
})
