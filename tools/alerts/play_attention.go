package alerts

import (
	"context"
	"errors"

	"deskbridge/core/alert"
	"deskbridge/core/tool"
	"deskbridge/sounds"
)

type playAttentionArgs struct {
	Sound      bool `json:"sound,omitempty" default:"true"`
	Flash      bool `json:"flash,omitempty" default:"true"`
	FlashCount int  `json:"flashCount,omitempty" default:"5" min:"1" max:"100"`
}

// IgnoresDirectory is false with a flash, since the pop-up that may stand in for it names the project.
func (a playAttentionArgs) IgnoresDirectory() bool { return !a.Flash }

var playAttention = tool.Define(tool.Spec{
	Name:        "play_attention",
	Description: "Call the person back when you are blocked: an urgent sound, and the editor flashes in the taskbar.",
	Place:       tool.Desk, Effect: tool.Signals, OneWayAlert: true,
}, func(ctx context.Context, call *tool.Call, args playAttentionArgs) (string, error) {
	var channels []func() alert.Report
	if args.Sound {
		channels = append(channels, func() alert.Report { return call.Alerts.Play(ctx, sounds.Attention) })
	}
	if args.Flash {
		from := func() string { return call.Router.Origin(ctx, call.Caller) }
		channels = append(channels, func() alert.Report { return call.Alerts.Flash(ctx, args.FlashCount, from) })
	}
	if len(channels) == 0 {
		return "", errors.New("sound and flash are both false: turn one on")
	}
	return alert.Together(channels...).Answer()
})
