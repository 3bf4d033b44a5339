package code

import "deskbridge/core/tool"

var exploringTools = []*tool.Tool{
	findReferences, getHover, explainSymbol, getDocumentSymbols, searchSymbols, getHierarchy, getImports, getChangeImpact, getAnnotations,
}
