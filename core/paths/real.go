package paths

import (
	"os"
	"path/filepath"
	"strings"
)

// maxLinks ends a cycle of symbolic links, as the kernel does.
const maxLinks = 40

// Real resolves the symbolic links in a path on this machine. The part that does not exist is kept as it is.
// A remote path comes back unchanged: a folder of the same name here says nothing about it.
func (p Path) Real() Path {
	if p.host != Local || !p.OnDisk() {
		return p
	}
	links := maxLinks
	return p.resolve(&links)
}

func (p Path) resolve(links *int) Path {
	if resolved, err := filepath.EvalSymlinks(p.String()); err == nil {
		if target, ok := Absolute(Local, resolved); ok {
			return target
		}
	}
	if p.Dir() == p {
		return p
	}
	parent := p.Dir().resolve(links)
	here := parent.Join(p.Name())

	// A link to nothing still decides where a write lands.
	target, err := os.Readlink(here.String())
	if err != nil || *links == 0 {
		return here
	}
	*links--
	// Step by step, since ".." after a link leaves the link's target.
	if volume := filepath.VolumeName(target); filepath.IsAbs(target) {
		parent, _ = Absolute(Local, volume+string(filepath.Separator))
		target = target[len(volume):]
	}
	for step := range strings.SplitSeq(filepath.ToSlash(target), "/") {
		parent = parent.Join(step).resolve(links)
	}
	return parent
}
