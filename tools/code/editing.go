package code

import "deskbridge/core/tool"

var editingTools []*tool.Tool
