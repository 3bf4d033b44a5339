package popup

import "context"

func escapeForPlatform(_ context.Context, m message) (message, error) {
	return m.mapped(forAppleScript), nil
}
