package protocol

import "deskbridge/core/workspace"

// What the core has the window show. Each is the method of workspace.View with the same types.
var (
	OpenTab        = editorRequest[workspace.Reveal, None]("view/open")
	CloseTabs      = editorRequest[OneFile, None]("view/close")
	SaveDocument   = editorRequest[OneFile, workspace.SaveOutcome]("view/save")
	ReviewProposal = editorRequest[workspace.Proposal, workspace.Decision]("view/review")
	SetMarks       = editorRequest[workspace.MarkSet, workspace.Decorated]("view/mark")
)
