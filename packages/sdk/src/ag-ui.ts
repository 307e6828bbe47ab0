export * from '@longhaul/ag-ui';
