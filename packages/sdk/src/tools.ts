export * from '@longhaul/tools';
