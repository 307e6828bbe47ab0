export * from '@longhaul/ai-sdk';
