package alerts

import (
	"context"

	"deskbridge/core/alert"
	"deskbridge/core/tool"
	"deskbridge/sounds"
)

type playNotificationArgs struct {
	Type    sounds.Name `json:"type,omitempty" enum:"default,success,error,warning" default:"default"`
	Message string      `json:"message,omitempty" max:"20000" jsonschema:"Plain text to show with the sound"`
}

func (a playNotificationArgs) IgnoresDirectory() bool { return isBlank(a.Message) }

var playNotification = tool.Define(tool.Spec{
	Name:        "play_notification",
	Description: "Play a sound on the person's computer, and optionally show a message.",
	Place:       tool.Desk, Effect: tool.Signals, OneWayAlert: true,
}, func(ctx context.Context, call *tool.Call, args playNotificationArgs) (string, error) {
	play := func() alert.Report { return call.Alerts.Play(ctx, args.Type) }
	if isBlank(args.Message) {
		return play().Answer()
	}
	severity := alert.Info
	if args.Type == sounds.Error || args.Type == sounds.Warning {
		severity = alert.Severity(args.Type)
	}
	show := func() alert.Report { return call.Alerts.Show(ctx, message(ctx, call, severity, args.Message)) }
	return alert.Together(play, show).Answer()
})
