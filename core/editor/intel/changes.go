package intel

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"deskbridge/core/paths"
	"deskbridge/core/protocol"
)

// maxChanges bounds the log. Past it, whole folders count as changed.
const maxChanges = 20_000

// change is the latest thing that happened to a path.
type change struct {
	protocol.FileChange
	serial int
	at     time.Time
	// open says that the editor had the file open, and so has told its server the new text.
	open bool
}

// covers reports whether the change is to file, or to a directory above it.
func (c change) covers(file paths.Path) bool {
	if !c.Directory {
		return c.File == file
	}
	_, within := file.Within(c.File)
	return within
}

// changeLog mirrors the extension's journal, so that each reader can take what is new to it.
type changeLog struct {
	absorbing turn

	mu      sync.Mutex
	query   protocol.ChangesQuery
	serial  int
	byPath  map[paths.Path]change
	lagging []paths.Path
	latest  *poll
}

// since gives the changes after a serial number, and the number to pass next time.
func (l *changeLog) since(serial int) ([]change, int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if serial >= l.serial {
		return nil, l.serial
	}
	changes := slices.DeleteFunc(slices.Collect(maps.Values(l.byPath)), func(c change) bool { return c.serial <= serial })
	slices.SortFunc(changes, func(a, b change) int { return a.serial - b.serial })
	return changes, l.serial
}

// poll is what a call learnt about the window at its start.
type poll struct {
	tabs, unsaved []paths.Path
	beside        bool
	// took is how long the extension needed to answer.
	took time.Duration
}

// poll makes the log, the caches and the editor's open documents reflect every write before this call.
func (c *Call) poll(ctx context.Context) (*poll, error) {
	if err := c.polling.take(ctx); err != nil {
		return nil, err
	}
	defer c.polling.release()
	if c.polled != nil {
		return c.polled, nil
	}

	c.changes.mu.Lock()
	query := c.changes.query
	c.changes.mu.Unlock()
	// Calls ask side by side, since each may have to wait for the editor's watcher.
	started := time.Now()
	news, err := protocol.GetChanges.Call(ctx, c.conn, query)
	took := time.Since(started)
	if err != nil {
		return nil, err
	}
	if err := c.absorb(ctx, news); err != nil {
		return nil, err
	}
	c.polled = &poll{tabs: news.Tabs, unsaved: news.Unsaved, beside: news.Beside, took: took}
	c.changes.mu.Lock()
	defer c.changes.mu.Unlock()
	c.changes.latest = c.polled
	return c.polled, nil
}

// pollAgain makes the rest of the call see what it has written itself.
func (c *Call) pollAgain(ctx context.Context) error {
	if err := c.polling.take(ctx); err != nil {
		return err
	}
	c.polled = nil
	c.polling.release()
	_, err := c.poll(ctx)
	return err
}

func (c *Call) absorb(ctx context.Context, news protocol.Changes) error {
	log := &c.changes
	if err := log.absorbing.take(ctx); err != nil {
		return err
	}
	defer log.absorbing.release()

	fresh := news.Changes
	if news.Journal == log.query.Journal && news.Cursor <= log.query.Since {
		fresh, news.Cursor = nil, log.query.Since // a call beside this one got there first
	} else if news.Lost || len(log.byPath)+len(fresh) > maxChanges {
		news.Lost = true
		for _, folder := range c.info().Folders {
			fresh = append(fresh, protocol.FileChange{File: folder, Kind: protocol.Created, Directory: true})
		}
	}

	received, touched := time.Now(), slices.Clone(log.lagging)
	for _, changed := range fresh {
		touched = append(touched, changed.File)
	}
	var settled protocol.Settled
	if len(touched) > 0 {
		var err error
		if settled, err = protocol.SettleDocuments.Call(ctx, c.conn, protocol.Files{Files: touched}); err != nil {
			return err
		}
		c.texts.forget(fresh)
		c.entries.forget(fresh)
	}
	if news.Unwatched {
		c.note("the editor has stopped watching some new directories, so writes there may be missed until the window is reloaded")
	}
	if len(settled.Lagging) > 0 {
		c.note("the editor has not yet reloaded these from disk, so the answer reflects their earlier text", settled.Lagging...)
	}

	log.mu.Lock()
	defer log.mu.Unlock()
	if log.byPath == nil || news.Lost {
		log.byPath = map[paths.Path]change{}
	}
	for _, changed := range fresh {
		log.serial++
		at := received.Add(-time.Duration(changed.AgeMs) * time.Millisecond)
		log.byPath[changed.File] = change{changed, log.serial, at, slices.Contains(settled.Open, changed.File)}
	}
	log.query, log.lagging = protocol.ChangesQuery{Journal: news.Journal, Since: news.Cursor}, settled.Lagging
	return nil
}
