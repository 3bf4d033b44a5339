// Package tools lists the toolsets. Each is a package of its own, with one file for each tool.
package tools

//go:generate go run ./reference ../docs/tools.md testdata/tools.json

import (
	"deskbridge/core/tool"
	"deskbridge/tools/alerts"
	"deskbridge/tools/code"
	"deskbridge/tools/editor"
)

// All is every toolset.
func All() tool.Toolsets { return tool.Toolsets{alerts.Toolset, editor.Toolset, code.Toolset} }
