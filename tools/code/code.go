// Package code has the tools that ask language servers.
package code

import (
	"slices"

	"deskbridge/core/tool"
)

// Toolset is the code intelligence.
var Toolset = tool.Toolset{
	Name: "code",
	Instructions: `The code tools ask the editor's running language servers, and reflect every write that you have finished, with no need to save or wait.
After editing, call get_diagnostics instead of running a compiler: with no paths it checks what you changed and what depends on it.
Use go_to_definition instead of grep to read a symbol's source. Name the symbol ("add", "Server.Run") rather than counting columns.`,
	Tools: slices.Concat([]*tool.Tool{getDiagnostics, goToDefinition}, exploringTools, editingTools),
}
