package intel

import (
	"context"
	"slices"
	"strings"

	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/position"
)

// noteOtherBuilds names the files that a rename may have passed over: gopls renames within one build.
func (c *Call) noteOtherBuilds(ctx context.Context, g *gopls, at language.Point, proposed language.Edit) error {
	sources, err := c.SourceFiles(ctx)
	if err != nil {
		return err
	}
	documents, err := c.Read(ctx, []paths.Path{at.File})
	if err != nil || documents[0].Text == nil {
		return err
	}
	name, renamed := position.WordAt(documents[0].Text, at.Position), setOf(editedFiles(proposed))
	others := keep(sources, func(file paths.Path) bool { return g.serves(file) && !renamed[file] && !c.isIgnoredByGo(file) })
	mentions := func(text string) bool {
		return strings.Contains(text, name) && slices.Contains(strings.FieldsFunc(text, func(r rune) bool { return !position.StartsWithWord(string(r)) }), name)
	}
	others, err = c.mentioning(ctx, others, mentions)
	if err != nil {
		return err
	}
	constrained, err := c.mentioning(ctx, others, buildConstraint.MatchString)
	constrained = append(constrained, keep(others, func(file paths.Path) bool { return platformSuffix.MatchString(file.Name()) })...)
	if len(constrained) > 0 {
		c.note("gopls renames within one build. These have build constraints and still hold the old name, so look at them", paths.Unique(constrained)...)
	}
	return err
}
