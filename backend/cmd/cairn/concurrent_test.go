//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/cairn-app/cairn/backend/actor"
	"github.com/cairn-app/cairn/backend/host"
)

func (w workspace) mcpAdder() func(title string) error {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(w.Context(), &mcp.CommandTransport{Command: w.command("mcp")}, nil)
	if err != nil {
		return func(string) error { return err }
	}
	w.Cleanup(func() { _ = session.Close() })
	return func(title string) error {
		result, err := session.CallTool(w.Context(), &mcp.CallToolParams{Name: "todo_add", Arguments: map[string]string{"content": title}})
		if err == nil && result.IsError {
			err = errors.New(result.Content[0].(*mcp.TextContent).Text)
		}
		return err
	}
}

func (w workspace) cliAdder() func(title string) error {
	return func(title string) error {
		if _, stderr, code := w.run("task", "add", title); code != 0 {
			return errors.New(stderr)
		}
		return nil
	}
}

func (w workspace) rpcAdder() func(title string) error {
	return func(title string) error {
		_, err := host.Visitor{Dir: w.dir}.Call(actor.AsPerson(w.Context()), "card.add", json.RawMessage(`{"set":{"title":"`+title+`"}}`))
		return err
	}
}

func TestThirtyTwoClientsLoseNothingWhileTheAppComesAndGoes(t *testing.T) {
	const clients, writes, restarts = 32, 6, 4
	w := newWorkspace(t)
	progress := make(chan struct{}, clients*writes)
	var running sync.WaitGroup
	for client := range clients {
		running.Go(func() {
			add := []func() func(string) error{w.cliAdder, w.mcpAdder, w.rpcAdder}[client%3]()
			for n := range writes {
				if err := add(fmt.Sprint(client, "-", n)); err != nil {
					t.Errorf("client %d: %v", client, err)
				}
				progress <- struct{}{}
			}
		})
	}
	await := func() {
		for range clients * writes / (2*restarts + 1) {
			<-progress
		}
	}
	for restart := range restarts {
		await()
		stop := w.serve()
		await()
		stop([]os.Signal{os.Kill, os.Interrupt}[restart%2])
	}
	running.Wait()
	cards, titles := w.cards("task", "list"), map[string]bool{}
	for _, card := range cards {
		titles[card.Title] = true
	}
	if len(cards) != clients*writes || len(titles) != len(cards) {
		t.Errorf("%d cards with %d titles, want %d", len(cards), len(titles), clients*writes)
	}
}
