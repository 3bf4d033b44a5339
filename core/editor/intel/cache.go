package intel

import (
	"maps"
	"sync"
	"time"

	"deskbridge/core/paths"
	"deskbridge/core/protocol"
)

const (
	// cacheLifetime frees memory, and bounds how stale a file that nothing watches can be.
	cacheLifetime = time.Minute
	maxCached     = 32 << 20
)

// cache keeps what was learnt about files until they change. The zero value is ready.
type cache[Value any] struct {
	mu     sync.Mutex
	byFile map[paths.Path]Value
	size   int
	// epoch counts the times that something was forgotten, so that an answer which crossed a change is not kept.
	epoch int
}

// load gives a value for each file. It fetches those that are missing or not cacheable, in one batch.
func (c *cache[Value]) load(files []paths.Path, cacheable func(paths.Path) bool, sizeOf func(Value) int,
	fetch func([]paths.Path) ([]Value, error),
) ([]Value, error) {
	values := make([]Value, len(files))
	var missing []paths.Path
	var slots []int
	c.mu.Lock()
	epoch := c.epoch
	for i, file := range files {
		var known bool
		if values[i], known = c.byFile[file]; !known || !cacheable(file) {
			missing, slots = append(missing, file), append(slots, i)
		}
	}
	c.mu.Unlock()
	if len(missing) == 0 {
		return values, nil
	}

	fetched, err := fetch(missing)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, value := range fetched {
		values[slots[i]] = value
		if size := sizeOf(value); epoch == c.epoch && cacheable(missing[i]) && size >= 0 && c.size+size <= maxCached {
			c.store(missing[i], value, size)
		}
	}
	return values, nil
}

func (c *cache[Value]) store(file paths.Path, value Value, size int) {
	if c.byFile == nil {
		c.byFile = map[paths.Path]Value{}
		time.AfterFunc(cacheLifetime, func() {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.byFile, c.size = nil, 0
		})
	}
	c.byFile[file] = value
	c.size += size
}

func (c *cache[Value]) forget(changes []protocol.FileChange) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.epoch++
	for _, changed := range changes {
		delete(c.byFile, changed.File)
		if changed.Directory {
			maps.DeleteFunc(c.byFile, func(file paths.Path, _ Value) bool { return change{FileChange: changed}.covers(file) })
		}
	}
}
