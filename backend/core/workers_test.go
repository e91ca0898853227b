package core

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestBackgroundWorkComesBackAfterAFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c Core
		var starts atomic.Int32
		c.inBackground("reminders", func(ctx context.Context) error {
			if starts.Add(1) == 1 {
				return errors.New("the disk is full")
			}
			<-ctx.Done()
			return ctx.Err()
		})
		c.Start(t.Context())
		time.Sleep(time.Hour)
		if c.stopBackground(); starts.Load() != 2 {
			t.Errorf("it started %d times", starts.Load())
		}
	})
}
