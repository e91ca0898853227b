package event

import (
	"context"
	"testing"
)

var counted = NewTopic[int]("counted")

func TestListenerGetsEventsInOrderUntilItLeaves(t *testing.T) {
	var bus Bus
	ctx, leave := context.WithCancel(t.Context())
	events := bus.Subscribe(ctx)
	bus.Publish(counted.With(1), counted.With(2))
	leave()
	sum := 0
	for e := range events {
		n, _ := counted.Match(e)
		sum = sum*10 + n
	}
	if sum != 12 {
		t.Errorf("got %d, want 1 then 2", sum)
	}
}

func TestSlowListenerIsToldToResyncAndBlocksNobody(t *testing.T) {
	var bus Bus
	slow := bus.Subscribe(t.Context())
	for n := range backlog + 2 {
		bus.Publish(counted.With(n))
	}
	if e := <-slow; e.Name != Resync.Name() {
		t.Fatalf("first event = %v, want resync", e)
	}
	if n, _ := counted.Match(<-slow); n != backlog+1 {
		t.Errorf("event after resync = %d, want the newest", n)
	}
}
