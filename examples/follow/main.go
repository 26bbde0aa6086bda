// Command follow prints the issues that are ready, and then each one that becomes so.
//
//	cr daemon start
//	go run ./examples/follow DIR
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"

	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

func main() {
	flag.Parse()
	log.Fatal(follow(context.Background(), cmp.Or(flag.Arg(0), ".")))
}

func follow(ctx context.Context, dir string) error {
	client, err := rpc.Open(dir)
	if err != nil {
		return err
	}
	defer client.Close()
	// Subscribing before the first look leaves no moment in which a change could be missed.
	sub, err := client.Subscribe(ctx, &rpc.SubscribeParams{})
	if err != nil {
		return err
	}
	ready, err := rpc.Ready.Call(ctx, client, &rpc.ReadyParams{})
	if err != nil {
		return err
	}
	for _, issue := range ready {
		fmt.Printf("ready: %s %q\n", issue.ID, issue.Title)
	}
	for {
		change, err := sub.Next(ctx)
		if err != nil {
			return err
		}
		for _, id := range change.BecameReady {
			issues, err := rpc.Show.Call(ctx, client, &rpc.ShowParams{Targets: rpc.Targets{ID: id}})
			if err != nil {
				return err
			}
			fmt.Printf("now ready: %s %q\n", id, issues[0].Title)
		}
	}
}
