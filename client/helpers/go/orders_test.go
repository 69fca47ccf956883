package gluepottest

import (
	"context"
	"errors"
	"reflect"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"
)

func TestAddsEachDayOnceAndFindsItByFilter(t *testing.T) {
	client, _ := Start(t)
	ctx, shop, orders := context.Background(), aws.String("shop"), aws.String("orders")
	must := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	addDay := func(day string) (*glue.CreatePartitionOutput, error) {
		return client.CreatePartition(ctx, &glue.CreatePartitionInput{
			DatabaseName: shop, TableName: orders, PartitionInput: &types.PartitionInput{Values: []string{day}},
		})
	}
	must(client.CreateDatabase(ctx, &glue.CreateDatabaseInput{DatabaseInput: &types.DatabaseInput{Name: shop}}))
	must(client.CreateTable(ctx, &glue.CreateTableInput{DatabaseName: shop, TableInput: &types.TableInput{
		Name: orders, PartitionKeys: []types.Column{{Name: aws.String("dt"), Type: aws.String("date")}},
	}}))
	must(addDay("2026-07-01"))
	must(addDay("2026-07-02"))

	var found [][]string
	pages := glue.NewGetPartitionsPaginator(client, &glue.GetPartitionsInput{
		DatabaseName: shop, TableName: orders, Expression: aws.String("dt > '2026-07-01'"),
	})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		must(page, err)
		for _, partition := range page.Partitions {
			found = append(found, partition.Values)
		}
	}
	if want := [][]string{{"2026-07-02"}}; !reflect.DeepEqual(found, want) {
		t.Errorf("found %v, want %v", found, want)
	}

	var exists *types.AlreadyExistsException
	if _, err := addDay("2026-07-02"); !errors.As(err, &exists) {
		t.Errorf("adding a day again gave %v, want AlreadyExistsException", err)
	}
}
