export * from '@longhaul/core/testing';
export * from '@longhaul/durable/testing';
export * from '@longhaul/providers/testing';
