// Package alerts has the tools that reach the person.
package alerts

import (
	"context"
	"strings"

	"deskbridge/core/alert"
	"deskbridge/core/tool"
)

// Toolset is the alerts.
var Toolset = tool.Toolset{
	Name: "alerts",
	Instructions: `Deskbridge reaches the person at their own computer, even when you run on a server. They are often looking elsewhere.
Call play_notification with a one-line message when a long job ends or fails, and ask_user when you cannot go on without their decision.
Do not alert for routine steps. Each answer says which channels really fired.`,
	Tools: []*tool.Tool{playNotification, showMessage, playAttention, speak, askUser},
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func message(ctx context.Context, call *tool.Call, severity alert.Severity, text string) alert.Message {
	return alert.Message{Severity: severity, From: call.Router.Origin(ctx, call.Caller), Text: text}
}
