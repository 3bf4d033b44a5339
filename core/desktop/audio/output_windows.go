package audio

import (
	"errors"

	"golang.org/x/sys/windows"
)

var waveOutGetNumDevs = windows.NewLazySystemDLL("winmm.dll").NewProc("waveOutGetNumDevs")

func checkOutputExists() error {
	if err := waveOutGetNumDevs.Find(); err != nil {
		return err
	}
	if count, _, _ := waveOutGetNumDevs.Call(); count == 0 {
		return errors.New("this machine has no sound output device")
	}
	return nil
}
