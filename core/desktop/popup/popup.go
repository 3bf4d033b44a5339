// Package popup shows desktop notifications.
package popup

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/gen2brain/beeep"

	"deskbridge/core/desktop/internal/blocking"
)

const (
	appName = "Deskbridge"
	// A pop-up shows a few lines at most, and Windows refuses a toast above 5 KB.
	maxTitleLength = 100
	maxBodyLength  = 400
	timeout        = 10 * time.Second
)

var notifier blocking.Gate

// Show hands title and body, as literal text, to the desktop's notifier. Long text is cut.
func Show(ctx context.Context, title, body string) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	message := message{cmp.Or(printable(title, maxTitleLength), appName), printable(body, maxBodyLength)}
	err := notifier.Do(ctx, func() error {
		escaped, err := escapeForPlatform(ctx, message)
		if err != nil {
			return err
		}
		beeep.AppName = appName
		return beeep.Notify(escaped.title, escaped.body, "")
	})
	if err != nil {
		return fmt.Errorf("no desktop notifier took the pop-up: %w", err)
	}
	return nil
}
