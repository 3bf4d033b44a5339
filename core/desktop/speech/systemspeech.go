package speech

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

// systemSpeech is the voice of Windows: .NET's System.Speech, reached through PowerShell.
type systemSpeech struct{}

const exitNoVoice = 3

// systemSpeechScript takes a language, a gender and exitNoVoice. It has no double quotes,
// which Windows would mangle on the command line.
const systemSpeechScript = `$ErrorActionPreference = 'Stop'
Add-Type -AssemblyName System.Speech
$lang = '%s'
$gender = '%s'
$synth = New-Object System.Speech.Synthesis.SpeechSynthesizer
$voices = @($synth.GetInstalledVoices() | Where-Object { $_.Enabled } | ForEach-Object { $_.VoiceInfo } | Where-Object { $_.Culture.TwoLetterISOLanguageName -eq $lang })
if ($voices.Count -eq 0 -and $lang -ne 'en') { exit %d }
$ranked = @($voices | Where-Object { $_.Gender.ToString() -eq $gender }) + @($voices | Where-Object { $_.Name -eq $synth.Voice.Name }) + $voices
if ($ranked.Count -gt 0) { $synth.SelectVoice($ranked[0].Name) }
$reader = New-Object System.IO.StreamReader([Console]::OpenStandardInput(), [System.Text.Encoding]::UTF8)
$wav = New-Object System.IO.MemoryStream
$synth.SetOutputToWaveStream($wav)
$synth.Speak([string]$reader.ReadToEnd())
$synth.Dispose()
$bytes = $wav.ToArray()
$stdout = [Console]::OpenStandardOutput()
$stdout.Write($bytes, 0, $bytes.Length)
$stdout.Flush()`

func (systemSpeech) name() string { return "System.Speech" }

func (systemSpeech) split(u Utterance) []Utterance { return []Utterance{u} }

func (systemSpeech) synthesize(ctx context.Context, u Utterance) ([]byte, error) {
	script := strings.ReplaceAll(fmt.Sprintf(systemSpeechScript, u.Lang, u.Voice, exitNoVoice), "\n", "; ")
	wav, err := run(ctx, u.Text, "powershell.exe", "-NoProfile", "-NonInteractive", "-Command", script)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == exitNoVoice {
		return nil, errors.New("there is no Chinese voice: install one in Windows Settings > Time & language > Speech > Add voices")
	}
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("there is no speech engine: put Windows PowerShell on the PATH, or start a Kokoro server")
	}
	return wav, err
}
