//go:build !darwin

package audio

func appendScaled(scaled, pcm []byte, volume float64) []byte {
	for i := 0; i < len(pcm); i += bytesPerSample {
		scaled = appendSample(scaled, readSample(pcm[i:])*volume)
	}
	return scaled
}
