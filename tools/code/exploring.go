package code

import "deskbridge/core/tool"

var exploringTools = []*tool.Tool{findReferences, getHover, getDocumentSymbols}
