package main

import (
	"context"
	"errors"
	"time"

	"github.com/prometheus/procfs"
)

// idleTime is longer than the slowest of the server's frequent ticks.
const idleTime = 35 * time.Second

func (b bench) idle(ctx context.Context) ([]figure, error) {
	s, err := b.serve(ctx, 100_000)
	if err != nil {
		return nil, err
	}
	defer s.stop()
	busy, after, err := s.watch(idleTime)
	return []figure{
		under("Idle `cairn serve`, 100,000 cards: resident memory", float64(after.ResidentMemory())/1e6, "MB", 60),
		under("Idle `cairn serve`, 100,000 cards: processor", 100*busy, "% of a core", 0.2),
	}, err
}

// settle waits out the work that a server does as it starts, such as the day's backup.
func (s server) settle() error {
	for range 60 {
		if busy, _, err := s.watch(time.Second); err != nil || busy < 0.02 {
			return err
		}
	}
	return errors.New("the server was still busy after a minute")
}

// watch returns the share of a core that the server uses over a period, and its state at the end.
func (s server) watch(period time.Duration) (busy float64, after procfs.ProcStat, err error) {
	process, err := procfs.NewProc(s.process.Process.Pid)
	if err != nil {
		return 0, after, err
	}
	before, err := process.Stat()
	if err != nil {
		return 0, after, err
	}
	time.Sleep(period)
	after, err = process.Stat()
	return (after.CPUTime() - before.CPUTime()) / period.Seconds(), after, err
}
