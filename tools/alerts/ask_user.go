package alerts

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"deskbridge/core/alert"
	"deskbridge/core/tool"
)

const maxOption = 1000

type askUserArgs struct {
	Question string   `json:"question" min:"1" max:"20000"`
	Options  []string `json:"options,omitempty" max:"50" jsonschema:"Choices to offer. The person can always type another answer"`
	Timeout  float64  `json:"timeout,omitempty" default:"300" min:"1" max:"3600" jsonschema:"Seconds"`
}

var askUser = tool.Define(tool.Spec{
	Name:        "ask_user",
	Description: "Ask the person a question in their editor, with a chime, and wait for their choice or text.",
	Place:       tool.Desk, Effect: tool.Signals, Deadline: time.Hour + time.Minute,
}, func(ctx context.Context, call *tool.Call, args askUserArgs) (string, error) {
	if isBlank(args.Question) || slices.ContainsFunc(args.Options, isBlank) {
		return "", errors.New("the question or an option is blank: give each one a text")
	}
	if slices.ContainsFunc(args.Options, func(option string) bool { return utf8.RuneCountInString(option) > maxOption }) {
		return "", fmt.Errorf("an option is over %d characters: put the detail in the question", maxOption)
	}
	question := alert.Question{Message: message(ctx, call, alert.Info, args.Question), Options: args.Options, FreeText: true}
	patience := time.Duration(args.Timeout * float64(time.Second))
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()

	call.Caller.Report("Waiting for the person's answer")
	reply, alerted, err := call.Alerts.Ask(waiting, question)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return "", fmt.Errorf("timed out: no answer in %v, so do not assume one\n%s", patience, alerted)
	case err != nil:
		return "", err
	case reply.Text == "":
		return "The person closed the question without answering.\n" + alerted.String(), nil
	case slices.Contains(args.Options, reply.Text):
		return "The person chose: " + reply.Text + "\n" + alerted.String(), nil
	}
	return "The person wrote: " + reply.Text + "\n" + alerted.String(), nil
})
