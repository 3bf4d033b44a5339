package attention

import (
	"context"
	"fmt"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

const (
	getWindowOwner      = 4 // GW_OWNER
	flashCaptionAndTray = 3 // FLASHW_ALL
	maxTitleLength      = 1024
)

var (
	user32        = windows.NewLazySystemDLL("user32.dll")
	flashWindowEx = user32.NewProc("FlashWindowEx")
	getWindow     = user32.NewProc("GetWindow")
	getWindowText = user32.NewProc("GetWindowTextW")
)

// flashInfo is FLASHWINFO.
type flashInfo struct {
	size                  uint32
	window                windows.HWND
	flags, count, timeout uint32
}

type win32 struct{}

func openDesktop() (desktop, error) { return win32{}, nil }

func (win32) close() {}

// collectWindow is made once because Go never frees a callback.
var collectWindow = sync.OnceValue(func() uintptr {
	return windows.NewCallback(func(window windows.HWND, found *[]windows.HWND) uintptr {
		*found = append(*found, window)
		return 1
	})
})

func (win32) survey() (scene, error) {
	var handles []windows.HWND
	if err := windows.EnumWindows(collectWindow(), unsafe.Pointer(&handles)); err != nil {
		return scene{}, fmt.Errorf("cannot list the windows: %w", err)
	}
	parents, err := processParents()
	if err != nil {
		return scene{}, fmt.Errorf("cannot list the processes: %w", err)
	}
	s := scene{
		foreground: windowID(windows.GetForegroundWindow()),
		ancestors:  ancestors(func(pid int) int { return parents[pid] }),
	}
	for _, handle := range handles {
		var pid uint32
		if _, err := windows.GetWindowThreadProcessId(handle, &pid); err == nil && hasTaskbarButton(handle) {
			s.windows = append(s.windows, topLevel{id: windowID(handle), pid: int(pid), title: titleOf(handle)})
		}
	}
	return s, nil
}

func (win32) flash(_ context.Context, id windowID, count int) error {
	info := flashInfo{window: windows.HWND(id), flags: flashCaptionAndTray, count: uint32(count)}
	info.size = uint32(unsafe.Sizeof(info))
	// The result is the window's earlier state, not success or failure.
	_, _, _ = flashWindowEx.Call(uintptr(unsafe.Pointer(&info)))
	if !windows.IsWindow(info.window) {
		return fmt.Errorf("window %#x has closed", id)
	}
	return nil
}

func hasTaskbarButton(window windows.HWND) bool {
	owner, _, _ := getWindow.Call(uintptr(window), getWindowOwner)
	return owner == 0 && windows.IsWindowVisible(window)
}

func titleOf(window windows.HWND) string {
	var title [maxTitleLength]uint16
	length, _, _ := getWindowText.Call(uintptr(window), uintptr(unsafe.Pointer(&title[0])), maxTitleLength)
	return windows.UTF16ToString(title[:length])
}

func processParents() (map[int]int, error) {
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = windows.CloseHandle(snapshot) }()
	parents := map[int]int{}
	entry := windows.ProcessEntry32{Size: uint32(unsafe.Sizeof(windows.ProcessEntry32{}))}
	for err := windows.Process32First(snapshot, &entry); err == nil; err = windows.Process32Next(snapshot, &entry) {
		parents[int(entry.ProcessID)] = int(entry.ParentProcessID)
	}
	return parents, nil
}
