package editor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"deskbridge/core/tool"
	"deskbridge/core/workspace"
)

var getStatus = tool.Define(tool.Spec{
	Name:        "get_status",
	Description: "List the editor windows and folders in reach, where your relative paths start, and what is ready.",
	Place:       tool.Desk,
}, func(ctx context.Context, call *tool.Call, _ struct{}) (string, error) {
	var out strings.Builder
	fmt.Fprintf(&out, "Deskbridge %s at %s. Toolsets: %s\n", call.Server.Version, call.Server.Address, strings.Join(call.Server.Toolsets, ", "))

	fmt.Fprintf(&out, "You: %s", call.Caller.Credential)
	base, baseErr := call.Router.Base(ctx, call.Caller)
	windows := call.Router.InReach(call.Caller.Client)
	holdsBase := func(window workspace.Backend) bool {
		_, _, held := window.Info().Hold(base)
		return held
	}
	switch {
	case baseErr != nil:
		fmt.Fprintf(&out, ", in an unknown directory: %v", baseErr)
	case base.IsZero():
		out.WriteString(", in an unknown directory")
		if len(windows) == 1 && len(windows[0].Info().Folders) > 0 {
			fmt.Fprintf(&out, ", so relative paths start at %s", windows[0].Info().Folders[0])
		}
	case len(windows) > 0 && !slices.ContainsFunc(windows, holdsBase):
		fmt.Fprintf(&out, ", working in %s, which no window holds: open it, or use switch_workspace", base)
	default:
		fmt.Fprintf(&out, ", working in %s", base)
	}

	for _, window := range windows {
		info := window.Info()
		fmt.Fprintf(&out, "\nWindow: %s (%s)", info, info.Editor)
		switch ready := window.Begin().Language.Ready(); {
		case !info.Trusted:
			out.WriteString(", in Restricted Mode, so the code tools are unavailable")
		case len(ready) > 0:
			fmt.Fprintf(&out, ". Ready for %s; other language servers start at first use", strings.Join(ready, ", "))
		default:
			out.WriteString(". Language servers start at first use")
		}
	}
	if len(windows) == 0 {
		out.WriteString("\nNo editor window is in reach, so only alerts work")
	}
	fmt.Fprintf(&out, "\nAlerts: %s", call.Alerts.Status())
	return out.String(), nil
})
