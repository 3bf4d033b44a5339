// Package desktoptest gives a test a private sound server or desktop, made of the real programs.
// Each has a throwaway HOME and a clean environment, and ends with the test.
//
// The servers run on Linux and need the Debian packages pulseaudio, pulseaudio-utils, xvfb,
// openbox, dbus and dunst.
package desktoptest
