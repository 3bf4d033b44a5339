package code

import "deskbridge/core/tool"

var exploringTools []*tool.Tool
