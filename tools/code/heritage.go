package code

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"deskbridge/core/language"
	"deskbridge/core/position"
	"deskbridge/core/workspace"
)

// maxHeader bounds the text between a type's keyword and its body.
const maxHeader = 1000

var (
	typeHeader  = regexp.MustCompile(`\b(?:class|interface|struct|enum|type)\s+([\p{L}\p{N}\p{M}_$]+)`)
	classHeader = regexp.MustCompile(`\b(?:class|interface)\s+([\p{L}\p{N}\p{M}_$]+)`)
	headerToken = regexp.MustCompile(`//.*|(?s:/\*.*?\*/)|=>|[\p{L}\p{N}\p{M}_$]+\.?|[<>(){};]`)
)

// writtenFamily follows `extends` and `implements`, for a server with no type hierarchy, such as TypeScript's.
func writtenFamily(ctx context.Context, w *workspace.Workspace, relation language.Relation, at language.Point) ([]language.Family, error) {
	head, source, err := typeAt(ctx, w, at)
	if source == nil || !slices.Contains(strings.Fields(".ts .tsx .mts .cts .js .jsx .mjs .cjs .vue .svelte .java .php"), head.File.Ext()) {
		return nil, err
	}
	words := identifier.FindAllString(textBefore(source, head.Range.Start), -1)
	if len(words) == 0 || words[len(words)-1] != "class" && words[len(words)-1] != "interface" {
		return nil, nil
	}
	family := language.Family{Head: head}
	if relation == language.Subtypes {
		family.Relatives, err = writtenSubtypes(ctx, w, head.Point())
		return []language.Family{family}, err
	}
	for _, offset := range supertypesAfter(source.String(), source.Offset(head.Range.Start)) {
		supertype, known, err := typeAt(ctx, w, language.Point{File: head.File, Position: source.At(offset)})
		if err != nil {
			return nil, err
		}
		if known != nil {
			family.Relatives = append(family.Relatives, language.Relative{Symbol: supertype})
		}
	}
	return []language.Family{family}, nil
}

// typeAt is the first definition of the name at a place. Its source is nil if there is none to show.
func typeAt(ctx context.Context, w *workspace.Workspace, at language.Point) (language.Symbol, *position.Text, error) {
	found, err := w.Language.Locations(ctx, language.Definition, at)
	if len(found) == 0 {
		return language.Symbol{}, nil, err
	}
	sources, err := w.Sources(ctx, filesOf(pointsOf(found[:1])))
	source := sources[found[0].File]
	return language.Symbol{Location: found[0], Name: nameAt(source, found[0].Point())}, source.Text, err
}

func writtenSubtypes(ctx context.Context, w *workspace.Workspace, at language.Point) ([]language.Relative, error) {
	references, _, err := referencesTo(ctx, w, at)
	if err != nil {
		return nil, err
	}
	sources, err := w.Sources(ctx, filesOf(references))
	var subtypes []language.Relative
	for _, reference := range references {
		source := sources[reference.File].Text
		if source == nil {
			continue
		}
		if offset, found := subtypeAround(source.String(), source.Offset(reference.Position)); found {
			start := source.At(offset)
			name := language.Location{File: reference.File, Range: position.Range{Start: start, End: start}}
			subtypes = append(subtypes, language.Relative{Symbol: language.Symbol{Location: name, Name: position.WordAt(source, start)}})
		}
	}
	return subtypes, err
}

// supertypesAfter takes the offset of a type's name, and gives those of the names that it extends or implements.
func supertypesAfter(content string, name int) []int {
	header := content[name:min(name+maxHeader, len(content))]
	var offsets []int
	depth, listing := 0, false
	for _, span := range headerToken.FindAllStringIndex(header, -1) {
		switch token := header[span[0]:span[1]]; {
		case depth == 0 && (token == "{" || token == ";"):
			return offsets
		case token == "<" || token == "(":
			depth++
		case token == ">" || token == ")":
			depth--
		case depth > 0 || !position.StartsWithWord(token) || strings.HasSuffix(token, "."):
		case token == "extends" || token == "implements":
			listing = true
		case listing:
			offsets = append(offsets, name+span[0])
		}
	}
	return offsets
}

// subtypeAround is the offset of the name of the type that extends or implements the one at use.
func subtypeAround(content string, use int) (int, bool) {
	start := max(0, use-maxHeader)
	if before := content[start:use]; !strings.Contains(before, "extends") && !strings.Contains(before, "implements") {
		return 0, false
	}
	for _, match := range slices.Backward(classHeader.FindAllStringSubmatchIndex(content[start:use], -1)) {
		if name := start + match[2]; slices.Contains(supertypesAfter(content, name), use) {
			return name, true
		}
	}
	return 0, false
}
