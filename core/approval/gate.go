// Package approval lets the person admit a client that has no token.
package approval

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"deskbridge/core/access"
	"deskbridge/core/alert"
	"deskbridge/core/client"
	"deskbridge/core/text"
)

// The prompt's buttons.
const (
	Allow             = "Allow"
	AlwaysAllowAlerts = "Always allow alerts"
	Deny              = "Deny"
)

const (
	promptBurst    = 4
	promptInterval = 15 * time.Second
	promptLifetime = 10 * time.Minute
	// maxOpenPrompts leaves room on the screen for the questions of agents that were let in.
	maxOpenPrompts = 8

	// A client that takes progress shows the code while it waits. Any other sees it only in the answer.
	waitWithProgress = 45 * time.Second
	waitInSilence    = 10 * time.Second
)

// Asker puts a question to the person.
type Asker interface {
	HasScreen() bool
	Ask(context.Context, alert.Question) (alert.Reply, alert.Report, error)
}

// Gate stands before every tool.
type Gate struct {
	tokens  *access.Store
	asker   Asker
	atStake func() string
	limiter *rate.Limiter

	mu      sync.Mutex
	prompts map[*client.Client]*prompt
	open    int
}

// prompt is one question about one connection.
type prompt struct {
	code string
	done chan struct{}
	// Set before done closes.
	choice string
	err    error
}

// NewGate makes a gate. atStake names the workspace that "Allow" opens.
func NewGate(tokens *access.Store, asker Asker, atStake func() string) *Gate {
	return &Gate{
		tokens: tokens, asker: asker, atStake: atStake,
		limiter: rate.NewLimiter(rate.Every(promptInterval), promptBurst), prompts: map[*client.Client]*prompt{},
	}
}

// Admit lets a call through, asking the person first if the client has no token.
func (g *Gate) Admit(ctx context.Context, caller client.Caller, toolName string, oneWayAlert bool) error {
	admitted := func() bool {
		return caller.Credential.Kind != access.Tokenless || caller.Approved() || oneWayAlert && g.tokens.AlertsWithoutToken()
	}
	if admitted() {
		return nil
	}
	if !g.asker.HasScreen() {
		return errors.New("this connection has no token, and there is no editor in which to approve it. " + access.HowToGetToken)
	}
	asked, err := g.promptFor(caller, toolName, admitted)
	if asked == nil {
		return err
	}

	patience := waitInSilence
	if caller.Progress != nil {
		patience = waitWithProgress
	}
	caller.Report("Waiting for approval in the editor, code " + asked.code)
	select {
	case <-asked.done:
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(patience):
		return fmt.Errorf("waiting for approval: ask the person to choose Allow on the editor's prompt with code %s, then call again", asked.code)
	}
	switch {
	case admitted():
		return nil
	case asked.err != nil && !errors.Is(asked.err, context.DeadlineExceeded):
		return fmt.Errorf("approval failed: %w. %s", asked.err, access.HowToGetToken)
	case asked.choice == Deny:
		return errors.New("the person denied this connection. " + access.HowToGetToken)
	case asked.choice == AlwaysAllowAlerts:
		return fmt.Errorf("the person allowed alerts only, which leaves out %s. %s", toolName, access.HowToGetToken)
	}
	return fmt.Errorf("the prompt with code %s closed with no answer: call again to ask once more", asked.code)
}

// promptFor is the connection's open or denied prompt, or else a new one. There is none if it was just admitted.
func (g *Gate) promptFor(caller client.Caller, toolName string, admitted func() bool) (*prompt, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if known := g.prompts[caller.Client]; known != nil {
		return known, nil
	}
	if admitted() {
		return nil, nil
	}
	if g.open >= maxOpenPrompts {
		return nil, fmt.Errorf("%d approval prompts are open in the editor: ask the person to answer them, then call again. %s", g.open, access.HowToGetToken)
	}
	if !g.limiter.Allow() {
		return nil, fmt.Errorf("too many connections have asked for approval: call again in %v. %s", promptInterval, access.HowToGetToken)
	}
	asked := &prompt{code: rand.Text()[:5], done: make(chan struct{})}
	g.prompts[caller.Client] = asked
	g.open++
	// The prompt outlasts the call, since the person may be away.
	go g.ask(caller, toolName, asked)
	return asked, nil
}

func (g *Gate) ask(caller client.Caller, toolName string, asked *prompt) {
	defer close(asked.done)
	ctx, cancel := context.WithTimeout(caller.Lifetime, promptLifetime)
	defer cancel()
	reply, _, err := g.asker.Ask(ctx, alert.Question{
		Options: []string{Allow, AlwaysAllowAlerts, Deny},
		Message: alert.Message{Severity: alert.Warning, From: "Deskbridge", Text: fmt.Sprintf(
			"Code %s: an agent with no token calls %s. If your agent shows this code, Allow lets that connection alert you "+
				"and work in %s. It calls itself %q.",
			asked.code, toolName, g.atStake(), text.Elide(text.OneLine(caller.Name), 30))},
	})
	slog.Info("approval prompt closed", "code", asked.code, "choice", reply.Text, "error", err)

	asked.choice, asked.err = reply.Text, err
	switch reply.Text {
	case Allow:
		caller.Approve()
	case AlwaysAllowAlerts:
		asked.err = g.tokens.AllowAlertsWithoutToken()
	}

	g.mu.Lock()
	defer g.mu.Unlock()
	g.open--
	if reply.Text != Deny {
		delete(g.prompts, caller.Client)
		return
	}
	context.AfterFunc(caller.Lifetime, func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		delete(g.prompts, caller.Client)
	})
}
