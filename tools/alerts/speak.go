package alerts

import (
	"context"
	"time"

	"deskbridge/core/desktop/speech"
	"deskbridge/core/tool"
)

type speakArgs struct {
	Text  string `json:"text" min:"1" max:"2000"`
	Voice string `json:"voice,omitempty" enum:"default,female,male" default:"default"`
	Lang  string `json:"lang,omitempty" enum:"en,zh,auto" default:"auto"`
}

func (speakArgs) IgnoresDirectory() bool { return true }

var speak = tool.Define(tool.Spec{
	Name:        "speak",
	Description: "Say a short text aloud to the person, in English or Chinese. Returns when it has been said.",
	Place:       tool.Desk, Effect: tool.Signals, OneWayAlert: true, Deadline: 15 * time.Minute,
}, func(ctx context.Context, call *tool.Call, args speakArgs) (string, error) {
	return call.Alerts.Speak(ctx, speech.Utterance{Text: args.Text, Voice: args.Voice, Lang: args.Lang}).Answer()
})
