package alerts

import (
	"context"
	"errors"

	"deskbridge/core/alert"
	"deskbridge/core/tool"
)

type showMessageArgs struct {
	Message string         `json:"message" min:"1" max:"20000" jsonschema:"Plain text"`
	Type    alert.Severity `json:"type,omitempty" enum:"info,warning,error" default:"info"`
}

var showMessage = tool.Define(tool.Spec{
	Name:        "show_message",
	Description: "Show a message in the person's editor, and as a desktop pop-up if they are elsewhere. Makes no sound.",
	Place:       tool.Desk, Effect: tool.Signals, OneWayAlert: true,
}, func(ctx context.Context, call *tool.Call, args showMessageArgs) (string, error) {
	if isBlank(args.Message) {
		return "", errors.New("the message is blank: give it a text")
	}
	return call.Alerts.Show(ctx, message(ctx, call, args.Type, args.Message)).Answer()
})
