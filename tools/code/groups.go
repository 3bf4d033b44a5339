package code

import (
	"iter"
	"strings"

	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/workspace"
)

// fileGroup is the places in one file.
type fileGroup struct {
	name   string
	source workspace.Document
	points []language.Point
	labels []string
}

type fileGroups []fileGroup

func groupByFile(w *workspace.Workspace, points []language.Point, sources map[paths.Path]workspace.Document) fileGroups {
	var groups fileGroups
	for inFile := range runsByFile(points) {
		group := fileGroup{name: w.Name(inFile[0].File), source: sources[inFile[0].File], points: inFile}
		for _, at := range inFile {
			group.labels = append(group.labels, lineAndColumn(group.source, at))
		}
		groups = append(groups, group)
	}
	return groups
}

func (groups fileGroups) budget() (bytes int) {
	for _, group := range groups {
		bytes += len(group.points) * (locationBytes + len(group.name))
	}
	return bytes / compression
}

// compact is the most that fits the budget, between a title and a last line.
func (groups fileGroups) compact(title, more string) string {
	answer := fit(groups.budget(), func(width int) string { return title + groups.render(width) + more })
	if len(answer) > groups.budget() {
		return title + groups.renderByDirectory() + more
	}
	return answer
}

// renderByDirectory is for a few places in each of many files with long paths.
func (groups fileGroups) renderByDirectory() string {
	directoryOf := func(group fileGroup) string { return group.name[:strings.LastIndexAny(group.name, `/\`)+1] }
	var rows []string
	for siblings := range runs(groups, directoryOf) {
		directory := directoryOf(siblings[0])
		if len(siblings) == 1 || directory == "" {
			rows = append(rows, fileGroups(siblings).render(0))
			continue
		}
		rows = append(rows, directory)
		for _, group := range siblings {
			rows = append(rows, " "+group.name[len(directory):]+" "+strings.Join(group.labels, " "))
		}
	}
	return strings.Join(rows, "\n")
}

// render gives each file a row, and below it a row for each line whose source is shown.
func (groups fileGroups) render(width int) string {
	var rows []string
	for _, group := range groups {
		source := group.source.Text
		if width == 0 || source == nil {
			rows = append(rows, group.name+" "+strings.Join(group.labels, " "))
			continue
		}
		rows = append(rows, group.name)
		first := 0
		for onLine := range runs(group.points, func(at language.Point) int { return at.Position.Line }) {
			excerpt := "import"
			if at := onLine[0].Position; width == wholeLine || !strings.HasPrefix(source.Line(at.Line), "import ") {
				excerpt = clip(source, at, width)
			}
			rows = append(rows, strings.Join(group.labels[first:first+len(onLine)], " ")+" "+excerpt)
			first += len(onLine)
		}
	}
	return strings.Join(rows, "\n")
}

func runsByFile(points []language.Point) iter.Seq[[]language.Point] {
	return runs(points, func(at language.Point) paths.Path { return at.File })
}
